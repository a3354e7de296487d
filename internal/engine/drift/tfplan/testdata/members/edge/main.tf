data "aws_security_group" "shared" {
  name = "shared"
}

resource "aws_vpc_security_group_ingress_rule" "shared" {
  security_group_id = data.aws_security_group.shared.id
  ip_protocol       = "tcp"
  from_port         = 8080
  to_port           = 8080
  cidr_ipv4         = "10.1.0.0/16"
}

data "aws_security_group" "contested" {
  name = "contested"
}

resource "aws_vpc_security_group_ingress_rule" "contested" {
  security_group_id = data.aws_security_group.contested.id
  ip_protocol       = "tcp"
  from_port         = 8443
  to_port           = 8443
  cidr_ipv4         = "10.1.0.0/16"
}

resource "aws_s3_bucket_policy" "shared" {
  bucket = "shop-shared"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Principal = "*", Action = "s3:GetObject", Resource = "arn:aws:s3:::shop-shared/*" }] })
}
